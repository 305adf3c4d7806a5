// Command mutants shows that the model test can fail. It breaks the rules one at a time, and fails
// unless the test notices every one from one of its first few seeds. Run it from the root of the module.
// With arguments, it tries only the mutations whose name or file matches one of those regular expressions.
//
// The working tree is never changed: one test binary is built with an overlay in
// which each rule has a switch, and is run once for each.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

const (
	modelTest     = "TestServersAgreeWithTheModel/embedded"
	communityTest = "TestCommunitiesAgreeWithTheModel/embedded"
	mutationEnv   = "KITH_MUTATION"
	// seeds is more than one because a run may miss a rare case, and which one changes with every
	// operation that the model learns.
	seeds = 4
)

// verdict matches the failures that show a mutation was caught: a disagreement with the model, or
// an expected event that never arrived. A crash or a timeout proves nothing, and does not match.
var verdict = regexp.MustCompile(`(?:the servers and the model disagree at|(?:watch|keyoperations)_test\.go:\d+:) (.+)`)

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "mutants:", err)
		os.Exit(1)
	}
}

func run() (err error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	dir, err := os.MkdirTemp("", "kith-mutants")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()

	binary, err := build(ctx, dir)
	if err != nil {
		return err
	}
	wanted, err := regexp.Compile(strings.Join(os.Args[1:], "|"))
	if err != nil {
		return err
	}
	return errors.Join(tryAll(ctx, tester{binary, modelTest}, mutationsIn(files, wanted)), tryAll(ctx, tester{binary, communityTest}, mutationsIn(communityFiles, wanted)))
}

// tester is one test of the binary that has the switches.
type tester struct{ binary, name string }

func tryAll(ctx context.Context, t tester, mutations []mutation) error {
	if len(mutations) == 0 {
		return nil
	}
	if output, err := t.test(ctx, "", 1); err != nil {
		return fmt.Errorf("the test fails with nothing broken: %w\n%s", err, output)
	}
	var missed atomic.Int64
	var tries errgroup.Group
	tries.SetLimit(2 * runtime.NumCPU()) // A run spends about half of its time waiting.
	for _, m := range mutations {
		tries.Go(func() error {
			outcome, err := t.try(ctx, m.name)
			if outcome == "" {
				outcome = "NOT CAUGHT"
				missed.Add(1)
			}
			if ctx.Err() == nil {
				fmt.Printf("%-52s %s\n", m.name, outcome)
			}
			return err
		})
	}
	if err := tries.Wait(); missed.Load() > 0 {
		return errors.Join(fmt.Errorf("%d of %d were not caught", missed.Load(), len(mutations)), err)
	}
	fmt.Printf("all %d caught\n", len(mutations))
	return nil
}

// try says where the test catches a mutation, or returns "" if it does not.
func (t tester) try(ctx context.Context, mutation string) (string, error) {
	for seed := 1; seed <= seeds; seed++ {
		output, err := t.test(ctx, mutation, seed)
		if where := verdict.FindSubmatch(output); where != nil {
			return fmt.Sprintf("caught at %s, from seed %d", where[1], seed), nil
		}
		if err != nil {
			return "", fmt.Errorf("%s: the test failed for another reason: %w\n%s", mutation, err, output)
		}
	}
	return "", nil
}

// writeOverlay writes the sources with their switches into dir, and returns the path of the overlay
// that names them.
func writeOverlay(dir string) (string, error) {
	sources := map[string]string{}
	byPath := map[string][]mutation{}
	for _, f := range slices.Concat(files, communityFiles) {
		byPath[f.path] = append(byPath[f.path], f.mutations...)
	}
	for path, mutations := range byPath {
		f := file{path, mutations}
		source, err := os.ReadFile(f.path)
		if err != nil {
			return "", err
		}
		if sources[f.path], err = f.withSwitches(string(source)); err != nil {
			return "", err
		}
		folder := filepath.Dir(f.path)
		sources[filepath.Join(folder, "mutated.go")] = "package " + filepath.Base(folder) + switchSource
	}
	replace := map[string]string{}
	for path, source := range sources {
		replace[path] = filepath.Join(dir, fmt.Sprint(len(replace), ".go"))
		if err := os.WriteFile(replace[path], []byte(source), 0o600); err != nil {
			return "", err
		}
	}
	overlay := filepath.Join(dir, "overlay.json")
	text, err := json.Marshal(map[string]map[string]string{"Replace": replace})
	return overlay, errors.Join(err, os.WriteFile(overlay, text, 0o600))
}

func build(ctx context.Context, dir string) (binary string, err error) {
	overlay, err := writeOverlay(dir)
	if err != nil {
		return "", err
	}
	binary = filepath.Join(dir, "model.test")
	compile := exec.CommandContext(ctx, "go", "test", "-c", "-overlay", overlay, "-o", binary, "./test/model")
	compile.Stderr = os.Stderr
	return binary, compile.Run()
}

func (t tester) test(ctx context.Context, mutation string, seed int) ([]byte, error) {
	// Not every seed reaches every field, and that says nothing about a mutation.
	command := exec.CommandContext(ctx, t.binary, "-test.run", t.name, "-test.skip", t.name+"/no_field_is_forgotten",
		"-test.timeout", "10m", "-rapid.shrinktime", "0s", "-rapid.seed", fmt.Sprint(seed))
	command.Env = append(os.Environ(), mutationEnv+"="+mutation, "KITH_SOAK_OPERATIONS=", "KITH_TEST_REPORT=")
	return command.CombinedOutput()
}
