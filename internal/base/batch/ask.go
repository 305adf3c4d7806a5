package batch

import "context"

// Asker is a Group in which each caller has a question, and gets an answer of its own.
type Asker[Key comparable, Question, Answer any] struct {
	*Group[Key, *exchange[Question, Answer]]
}

type exchange[Question, Answer any] struct {
	question Question
	answer   Answer
}

// NewAsker is New for a function that returns one answer for each question, in their order.
func NewAsker[Key comparable, Question, Answer any](limit int, answer func(context.Context, Key, []Question) ([]Answer, error)) Asker[Key, Question, Answer] {
	return Asker[Key, Question, Answer]{New(limit, func(ctx context.Context, key Key, exchanges []*exchange[Question, Answer]) error {
		questions := make([]Question, len(exchanges))
		for n, e := range exchanges {
			questions[n] = e.question
		}
		answers, err := answer(ctx, key, questions)
		for n := 0; n < len(exchanges) && err == nil; n++ {
			exchanges[n].answer = answers[n]
		}
		return err
	})}
}

// Ask returns the answer from a batch that began after the call.
func (a Asker[Key, Question, Answer]) Ask(ctx context.Context, key Key, question Question) (answer Answer, err error) {
	e := &exchange[Question, Answer]{question: question}
	if err := a.Do(ctx, key, e); err != nil {
		return answer, err // The batch may still be running, and must be left alone with e.
	}
	return e.answer, nil
}
