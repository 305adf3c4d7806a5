package id

import "encoding/binary"

// Size is the length of an id's binary form.
const Size = 8

// Append adds the id's binary form, which sorts as the id does.
func (i ID) Append(to []byte) []byte {
	return binary.BigEndian.AppendUint64(to, uint64(i)) //nolint:gosec // Read turns the same bits back.
}

// Read returns the id at the start of from.
func Read[Bytes string | []byte](from Bytes) ID {
	return ID(binary.BigEndian.Uint64([]byte(from[:Size]))) //nolint:gosec // The bits that Append wrote.
}

// Pack returns the binary form of a list.
func Pack(ids []ID) []byte {
	packed := make([]byte, 0, len(ids)*Size)
	for _, i := range ids {
		packed = i.Append(packed)
	}
	return packed
}

// Unpack reverses Pack.
func Unpack(packed []byte) []ID {
	ids := make([]ID, len(packed)/Size)
	for n := range ids {
		ids[n] = Read(packed[n*Size:])
	}
	return ids
}
