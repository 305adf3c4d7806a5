package screen

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/kith/kith/internal/base/fault"
)

const reasonCharacters = 300

// errMalformed replaces the JSON parser's error, which may quote the hook's answer.
var errMalformed = errors.New(`the answer is not a JSON object with a boolean "allow"`)

type question struct {
	Kind   string            `json:"kind"`
	Author string            `json:"author"`
	Fields map[string]string `json:"fields"`
}

type verdict struct {
	Allow  *bool  `json:"allow"`
	Reason string `json:"reason"`
	Field  string `json:"field"`
}

func (s *Screen) consultHook(ctx context.Context, content Content) error {
	v, err := s.ask(ctx, content)
	switch {
	case err == nil && *v.Allow:
		return nil
	case err == nil:
		return v.refusal(content.Fields)
	case s.config.FailOpen && ctx.Err() == nil:
		// A cancelled request is not a failure of the hook. It does not fail open, or a client
		// could skip the check by disconnecting.
		s.config.Log.WarnContext(ctx, "the content hook gave no verdict, so the content is allowed", "kind", content.Kind, "error", err)
		return nil
	default:
		return &fault.Error{Code: fault.Unavailable, Message: "The content check is not answering. Try again shortly.", Cause: err}
	}
}

func (s *Screen) ask(ctx context.Context, content Content) (verdict, error) {
	q := question{content.Kind, content.Author, make(map[string]string, len(content.Fields))}
	for _, field := range content.Fields {
		q.Fields[field.Name] = field.Text
	}
	body, err := json.Marshal(q)
	if err != nil {
		return verdict{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, s.config.HookTimeout)
	defer cancel()
	answer, err := s.config.Post(ctx, s.config.HookURL, body)
	if err != nil {
		return verdict{}, err
	}
	var v verdict
	if json.Unmarshal(answer, &v) != nil || v.Allow == nil {
		return verdict{}, errMalformed
	}
	return v, nil
}

// refusal returns an error for the field that the hook names, or else for the first field with
// text.
func (v verdict) refusal(fields []Field) error {
	blamed := slices.IndexFunc(fields, func(f Field) bool { return f.Name == v.Field })
	if blamed < 0 {
		blamed = slices.IndexFunc(fields, hasText)
	}
	name := fields[blamed].Name
	if reason := strings.TrimSpace(v.Reason); reason != "" {
		return rejected(name, fmt.Sprintf("%s is not allowed here: %.*s", name, reasonCharacters, reason))
	}
	return rejected(name, name+" is not allowed here. Reword it.")
}
