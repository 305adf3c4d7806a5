package transfer

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/kith/kith/ent"
	"github.com/kith/kith/ent/nodelease"
	"github.com/kith/kith/ent/placement"
)

// bookmark says how far a copy has got. It is kept in the target's first shard.
type bookmark struct {
	// Source is the source's fingerprint when the copy began.
	Source string    `json:"source"`
	Table  int       `json:"table"`
	Shard  int       `json:"shard"`
	After  storedKey `json:"after"`
	Rows   int64     `json:"rows"`
}

// storedKey is a primary key in a form that comes back from JSON with its types.
type storedKey []keyPart

type keyPart struct {
	Number *int64  `json:"number,omitempty"`
	Text   *string `json:"text,omitempty"`
	Bytes  []byte  `json:"bytes,omitempty"`
}

func storedKeyOf(key row) storedKey {
	stored := make(storedKey, len(key))
	for n, value := range key {
		switch value := value.(type) {
		case int64:
			stored[n].Number = &value
		case string:
			stored[n].Text = &value
		case []byte:
			stored[n].Bytes = value
		}
	}
	return stored
}

func (k storedKey) row() (key row) {
	for _, part := range k {
		switch {
		case part.Number != nil:
			key = append(key, *part.Number)
		case part.Text != nil:
			key = append(key, *part.Text)
		default:
			key = append(key, append([]byte{}, part.Bytes...))
		}
	}
	return key
}

// resume loads the bookmark of an interrupted copy. If there is none, it checks that the target is empty and
// saves the first bookmark.
func (c *Copy) resume(ctx context.Context) error {
	place, err := c.To.All()[0].Placement.Query().Where(placement.Slot(0)).Only(ctx)
	if err != nil {
		return err
	}
	if place.CopyProgress != nil && *place.CopyProgress != "" {
		if err := errors.Join(json.Unmarshal([]byte(*place.CopyProgress), &c.mark), c.checkSource(ctx)); err != nil {
			return err
		}
		_, err = fmt.Fprintf(c.Out, "Going on after %d rows.\n", c.mark.Rows)
		return err
	}
	for _, t := range tables() {
		if rows, err := t.count(ctx, c.To); err != nil {
			return err
		} else if rows > 0 {
			return fmt.Errorf("the target is not empty: it has rows in %s; give databases that are new", t.Name)
		}
	}
	if c.mark.Source, err = c.fingerprint(ctx); err != nil {
		return err
	}
	return c.save(ctx, &c.mark)
}

// save stores the bookmark. A nil bookmark marks the copy as finished.
func (c *Copy) save(ctx context.Context, mark *bookmark) error {
	update := c.To.All()[0].Placement.Update().Where(placement.Slot(0))
	if mark == nil {
		return update.ClearCopyProgress().Exec(ctx)
	}
	text, err := json.Marshal(mark)
	if err != nil {
		return err
	}
	return update.SetCopyProgress(string(text)).Exec(ctx)
}

// fingerprint returns a hash of the source's tables and node leases. It changes when a process writes to the
// source, because a process leases a node number before its first transaction. It also changes when an
// upgrade changes the tables.
func (c *Copy) fingerprint(ctx context.Context) (string, error) {
	hash := sha256.New()
	_, _ = fmt.Fprintln(hash, c.From.Deployment())
	for _, t := range tables() {
		_, _ = fmt.Fprintln(hash, t.Name, t.columns)
	}
	for position, db := range c.From.All() {
		leases, err := db.NodeLease.Query().Order(ent.Asc(nodelease.FieldID)).All(ctx)
		if err != nil {
			return "", err
		}
		for _, lease := range leases {
			_, _ = fmt.Fprintln(hash, position, lease.ID, lease.ExpiresAt)
		}
	}
	return hex.EncodeToString(hash.Sum(nil)), nil
}

func (c *Copy) checkSource(ctx context.Context) error {
	now, err := c.fingerprint(ctx)
	if err == nil && now != c.mark.Source {
		return errors.New("the source has been written to since this copy began; drop the target's databases and copy again")
	}
	return err
}
