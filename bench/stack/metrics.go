package stack

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"
)

// Metric returns the sum of all series of one of the server's metrics.
func (k *Kith) Metric(ctx context.Context, name string) (sum float64, err error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+k.DebugAddress+"/metrics", nil)
	if err != nil {
		return 0, err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, response.Body.Close()) }()
	err = fmt.Errorf("the server has no metric %s", name)
	for lines := bufio.NewScanner(response.Body); lines.Scan(); {
		if line := lines.Text(); strings.HasPrefix(line, name+" ") || strings.HasPrefix(line, name+"{") {
			var value float64
			value, err = strconv.ParseFloat(line[strings.LastIndexByte(line, ' ')+1:], 64)
			sum += value
		}
	}
	return sum, err
}

// Growth returns how much a counter rises while act runs.
func (k *Kith) Growth(ctx context.Context, name string, act func() error) (float64, error) {
	before, err := k.Metric(ctx, name)
	if err == nil {
		err = act()
	}
	after, afterErr := k.Metric(ctx, name)
	return after - before, errors.Join(err, afterErr)
}
