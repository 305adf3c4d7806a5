package custom

import (
	"fmt"
	"os"
	"slices"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"
	"github.com/vektah/gqlparser/v2/parser"
)

// Holder is the name of an API type that has custom data.
type Holder string

// The holders.
const (
	User      Holder = "User"
	Post      Holder = "Post"
	Comment   Holder = "Comment"
	Message   Holder = "Message"
	Community Holder = "Community"
)

// Holders returns all holders.
func Holders() []Holder { return []Holder{User, Post, Comment, Message, Community} }

// TypeName returns the name that the operator gives the type of the holder's data.
func (h Holder) TypeName() string { return string(h) + "Data" }

// TypedField is the name of the field and of the input that have the operator's type.
const TypedField = "data"

// Types are the operator's types. The zero value has none, and then all data is free.
type Types struct {
	// Definitions are the object and enum types, as the file has them.
	Definitions ast.DefinitionList
	objects     map[string]*Object
}

// Of returns the type of a holder's data, or nil if it has none.
func (t Types) Of(holder Holder) *Object { return t.objects[holder.TypeName()] }

// Object is one of the operator's object types.
type Object struct {
	Name   string
	fields []field
	// recent is shared by all the types of a file.
	recent recentReadings
}

type field struct {
	name string
	valueType
}

// valueType is the type of a field or of a list's items. Exactly one of items, object and accepts is set.
type valueType struct {
	// named is the name of the type, and is empty for a list.
	named    string
	required bool
	items    *valueType
	object   *Object
	accepts  func(json string) bool
	// expected describes what accepts wants.
	expected string
}

func (o *Object) field(name string) *field {
	for n := range o.fields {
		if o.fields[n].name == name {
			return &o.fields[n]
		}
	}
	return nil
}

// FieldType returns the object type of a field or of its items. It is nil if they are not objects.
func (o *Object) FieldType(name string) *Object {
	found := o.field(name)
	if found == nil {
		return nil
	}
	inner := &found.valueType
	for inner.items != nil {
		inner = inner.items
	}
	return inner.object
}

// ReadTypes reads an --app-schema file. An empty path gives no types. Its errors name the file and the line.
// It does not check the rules of every GraphQL schema, which graph.Describe does.
func ReadTypes(path string) (Types, error) {
	if path == "" {
		return Types{}, nil
	}
	text, err := os.ReadFile(path) //nolint:gosec // The operator names it.
	if err != nil {
		return Types{}, err
	}
	document, err := parser.ParseSchema(&ast.Source{Name: path, Input: string(text)})
	if err != nil {
		return Types{}, err
	}
	if position := firstUnsupported(document); position != nil {
		return Types{}, gqlerror.ErrorPosf(position, "Only type and enum definitions belong here: no schema, directive or extend.")
	}
	t := Types{objects: map[string]*Object{}}
	for _, definition := range document.Definitions {
		if err := t.declare(definition); err != nil {
			return Types{}, err
		}
	}
	recent := newRecentReadings()
	for _, object := range t.objects {
		object.recent = recent
	}
	for _, definition := range t.Definitions {
		if err := t.addFields(definition); err != nil {
			return Types{}, err
		}
	}
	if !slices.ContainsFunc(Holders(), func(h Holder) bool { return t.Of(h) != nil }) {
		return Types{}, fmt.Errorf("%s:1: The file needs at least one of the types UserData, PostData, CommentData and MessageData", path)
	}
	return t, nil
}

// CheckAllUsed refuses a type that is neither a holder's nor a field's. It is most likely a holder's type with a
// misspelt name, which would leave that holder's data unchecked.
func (t Types) CheckAllUsed() error {
	used := map[string]bool{}
	for _, holder := range Holders() {
		used[holder.TypeName()] = true
	}
	for _, definition := range t.Definitions {
		for _, f := range definition.Fields {
			used[f.Type.Name()] = true
		}
	}
	for _, definition := range t.Definitions {
		if !used[definition.Name] {
			return gqlerror.ErrorPosf(definition.Position,
				"Nothing uses %s. Name it UserData, PostData, CommentData or MessageData, use it in a field, or remove it.", definition.Name)
		}
	}
	return nil
}

func firstUnsupported(document *ast.SchemaDocument) *ast.Position {
	switch schemas := slices.Concat(document.Schema, document.SchemaExtension); {
	case len(schemas) > 0:
		return schemas[0].Position
	case len(document.Directives) > 0:
		return document.Directives[0].Position
	case len(document.Extensions) > 0:
		return document.Extensions[0].Position
	}
	return nil
}

func (t *Types) declare(definition *ast.Definition) error {
	isHolders := slices.ContainsFunc(Holders(), func(h Holder) bool { return h.TypeName() == definition.Name })
	switch _, known := scalarType(definition.Name); {
	case definition.Kind == ast.Scalar && known:
		return nil // An editor needs this declaration, and Kith has its own.
	case definition.Kind == ast.Object && len(definition.Interfaces) == 0:
		t.objects[definition.Name] = &Object{Name: definition.Name}
	case isHolders:
		return gqlerror.ErrorPosf(definition.Position, "%s must be a type that implements no interface.", definition.Name)
	case definition.Kind == ast.InputObject:
		return gqlerror.ErrorPosf(definition.Position, "Remove %s. Kith derives an input from each type.", definition.Name)
	case definition.Kind != ast.Enum:
		return gqlerror.ErrorPosf(definition.Position,
			"%s cannot be used: an input can have no union or interface, and Kith could not check a scalar of yours. Use a type, an enum or JSON.", definition.Name)
	}
	t.Definitions = append(t.Definitions, definition)
	return nil
}

func (t Types) addFields(definition *ast.Definition) error {
	object := t.objects[definition.Name]
	for _, f := range definition.Fields {
		if len(f.Arguments) > 0 {
			return gqlerror.ErrorPosf(f.Position, "%s.%s cannot take arguments, because its value is stored.", definition.Name, f.Name)
		}
		resolved, err := t.resolve(f.Type)
		if err != nil {
			return err
		}
		object.fields = append(object.fields, field{f.Name, resolved})
	}
	return nil
}

func (t Types) resolve(written *ast.Type) (resolved valueType, err error) {
	definition := t.Definitions.ForName(written.NamedType)
	scalar, isScalar := scalarType(written.NamedType)
	switch {
	case written.Elem != nil:
		resolved = valueType{items: new(valueType), expected: "a list"}
		*resolved.items, err = t.resolve(written.Elem)
	case isScalar:
		resolved = scalar
	case definition == nil:
		err = gqlerror.ErrorPosf(written.Position,
			"The type %s is not in this file. Define it, or use Int, Float, String, Boolean, ID, DateTime, URL or JSON.", written.NamedType)
	case definition.Kind == ast.Enum:
		resolved = enumType(definition)
	default:
		resolved = valueType{object: t.objects[definition.Name], expected: "an object"}
	}
	resolved.named, resolved.required = written.NamedType, written.NonNull
	return resolved, err
}
