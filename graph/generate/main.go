// Command generate runs gqlgen with one more plugin, which generates the compiled
// writer from the same bindings. Run it from the repository's root.
package main

import (
	_ "embed"
	"fmt"
	"go/types"
	"io"
	"log"
	"os"
	"path"
	"strings"
	"text/template"

	"github.com/99designs/gqlgen/api"
	"github.com/99designs/gqlgen/codegen"
	"github.com/99designs/gqlgen/codegen/config"
	"github.com/99designs/gqlgen/codegen/templates"
	"github.com/vektah/gqlparser/v2/ast"
)

const output = "graph/writer_gen.go"

//go:embed writer.gotpl
var writerTemplate string

func main() {
	log.SetOutput(io.Discard) // gqlgen reports each field that it leaves to a resolver.
	settings, err := config.LoadConfig("gqlgen.yml")
	if err == nil {
		err = bindViews(settings)
	}
	if err == nil {
		// Remove the old output first, as gqlgen does with its own: it may refer to code that no longer
		// exists.
		err = os.RemoveAll(output)
	}
	if err == nil {
		err = api.Generate(settings, api.AddPlugin(writerPlugin{}))
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// bindViews adds the packages below internal/view, so that a new feature's results need no entry in gqlgen.yml.
func bindViews(settings *config.Config) error {
	entries, err := os.ReadDir("internal/view")
	root := settings.AutoBind[0]
	for _, entry := range entries {
		if entry.IsDir() {
			settings.AutoBind = append(settings.AutoBind, path.Join(root, entry.Name()))
		}
	}
	return err
}

type writerPlugin struct{}

func (writerPlugin) Name() string { return "writer" }

func (writerPlugin) GenerateCode(data *codegen.Data) error {
	return templates.Render(templates.Options{
		PackageName: data.Config.Exec.Package, Filename: output, Template: writerTemplate,
		Data: data, Packages: data.Config.Packages, GeneratedHeader: true,
		Funcs: template.FuncMap{"readField": readField, "writeValue": writeValue},
	})
}

// readField returns the statements that put a field's value into the variable value.
func readField(f *codegen.Field) (string, error) {
	var prepare string
	if f.IsResolver || f.MethodHasContext || len(f.Args) > 0 {
		prepare = "w.prepare(fc, nil)\n"
		if len(f.Args) > 0 {
			prepare = fmt.Sprintf("w.prepare(fc, w.ec.%s)\n", f.ArgsFunc())
		}
		if f.IsResolver || f.MethodHasContext {
			prepare = "ctx := " + prepare
		}
	}
	switch {
	case f.HasDirectives() || f.IsMap() || f.VOkFunc || f.HasHaser || f.IsBatch():
		return "", fmt.Errorf("%s.%s is bound in a way that the writer does not know", f.Object.Name, f.Name)
	case f.IsResolver:
		return prepare + fmt.Sprintf("value := must(w.ec.Resolvers.%s)", f.ShortInvocation()), nil
	case f.IsMethod() && f.NoErr:
		return prepare + fmt.Sprintf("value := obj.%s(%s)", f.GoFieldName, f.CallArgs()), nil
	case f.IsMethod():
		return prepare + fmt.Sprintf("value := must(obj.%s(%s))", f.GoFieldName, f.CallArgs()), nil
	}
	return "value := obj." + f.GoFieldName, nil
}

// writeValue returns the statements that write an addressable value as gqlgen would.
func writeValue(ref *config.TypeReference, value string) string {
	onNil := `w.raw("null")`
	if ref.GQL.NonNull {
		onNil = "panic(errDeclined)"
	}
	body := writePresent(ref, value)
	if !ref.IsNilable() || ref.IsSlice() && ref.GQL.NonNull {
		return body
	}
	return fmt.Sprintf("if %s == nil {\n%s\n} else {\n%s\n}", value, onNil, body)
}

func writePresent(ref *config.TypeReference, value string) string {
	switch {
	case ref.IsSlice():
		index := strings.Repeat("n", strings.Count(value, "[")+1)
		return fmt.Sprintf("w.raw(\"[\")\nfor %[1]s := range %[2]s {\nw.comma(%[1]s)\n%[3]s\n}\nw.raw(\"]\")",
			index, value, writeValue(ref.Elem(), value+"["+index+"]"))
	case ref.Definition.Kind == ast.Object && !ref.IsPtr():
		return fmt.Sprintf("w.write%s(fc, &%s)", ref.Definition.Name, value)
	case ref.Definition.IsCompositeType():
		return fmt.Sprintf("w.write%s(fc, %s)", ref.Definition.Name, value)
	}
	if ref.Definition.Name == "AppData" {
		return fmt.Sprintf("w.typed(fc, %s)", value)
	}
	plain, dereference := ref.GO, ""
	if pointer, ok := plain.(*types.Pointer); ok {
		plain, dereference = pointer.Elem(), "*"
	}
	shortcuts := map[string]string{
		"String string": "text", "ID string": "text", "URL string": "text", "ID id.Global": "global",
		"Int int": "integer", "Boolean bool": "boolean", "DateTime time.Time": "instant",
	}
	if method, ok := shortcuts[ref.Definition.Name+" "+types.TypeString(plain, (*types.Package).Name)]; ok {
		return fmt.Sprintf("w.%s(%s%s)", method, dereference, value)
	}
	return fmt.Sprintf("w.ec.%s(w.prepare(fc, nil), nil, %s).MarshalGQL(w)", ref.MarshalFunc(), value)
}
