package scalar

import (
	"io"

	"github.com/99designs/gqlgen/graphql"

	"github.com/kith/kith/internal/base/fault"
)

// Upload is a file of a multipart request. It is read from the network as it is asked for.
type Upload struct{ from io.Reader }

// UnmarshalGQL takes the reader that the transport has put in place of a variable.
func (u *Upload) UnmarshalGQL(value any) error {
	u.from, _ = value.(io.Reader)
	return nil
}

func (u Upload) Read(into []byte) (int, error) {
	if u.from == nil {
		return 0, fault.BadInput("file", "An Upload is a file of a GraphQL multipart request. Send one, or use startUpload.")
	}
	return u.from.Read(into)
}

// MarshalGQL exists only because gqlgen requires it of a scalar. No field returns an Upload.
func (Upload) MarshalGQL(w io.Writer) { graphql.Null.MarshalGQL(w) }
