package source_test

import (
	"cmp"
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"maps"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/xrepl-go/xrepl/interp/internal/symbols/source"
	ourcmp "github.com/xrepl-go/xrepl/interp/internal/symbols/source/cmp"
	ourmaps "github.com/xrepl-go/xrepl/interp/internal/symbols/source/maps"
	ours "github.com/xrepl-go/xrepl/interp/internal/symbols/source/slices"
)

type (
	list  = []float64
	table = map[int]float64
)

// pairs holds each standard function, and ours.
var pairs = map[string][2]any{
	"slices.All":              {slices.All[list], ours.All[list]},
	"slices.AppendSeq":        {slices.AppendSeq[list], ours.AppendSeq[list]},
	"slices.Backward":         {slices.Backward[list], ours.Backward[list]},
	"slices.BinarySearch":     {slices.BinarySearch[list], ours.BinarySearch[list]},
	"slices.Chunk":            {slices.Chunk[list], ours.Chunk[list]},
	"slices.Clip":             {slices.Clip[list], ours.Clip[list]},
	"slices.Clone":            {slices.Clone[list], ours.Clone[list]},
	"slices.Compact":          {slices.Compact[list], ours.Compact[list]},
	"slices.CompactFunc":      {slices.CompactFunc[list], ours.CompactFunc[list]},
	"slices.Compare":          {slices.Compare[list], ours.Compare[list]},
	"slices.Concat":           {slices.Concat[list], ours.Concat[list]},
	"slices.Contains":         {slices.Contains[list], ours.Contains[list]},
	"slices.ContainsFunc":     {slices.ContainsFunc[list], ours.ContainsFunc[list]},
	"slices.Delete":           {slices.Delete[list], ours.Delete[list]},
	"slices.DeleteFunc":       {slices.DeleteFunc[list], ours.DeleteFunc[list]},
	"slices.Equal":            {slices.Equal[list], ours.Equal[list]},
	"slices.Grow":             {slices.Grow[list], ours.Grow[list]},
	"slices.Index":            {slices.Index[list], ours.Index[list]},
	"slices.IndexFunc":        {slices.IndexFunc[list], ours.IndexFunc[list]},
	"slices.Insert":           {slices.Insert[list], ours.Insert[list]},
	"slices.IsSorted":         {slices.IsSorted[list], ours.IsSorted[list]},
	"slices.IsSortedFunc":     {slices.IsSortedFunc[list], ours.IsSortedFunc[list]},
	"slices.Max":              {slices.Max[list], ours.Max[list]},
	"slices.MaxFunc":          {slices.MaxFunc[list], ours.MaxFunc[list]},
	"slices.Min":              {slices.Min[list], ours.Min[list]},
	"slices.MinFunc":          {slices.MinFunc[list], ours.MinFunc[list]},
	"slices.Repeat":           {slices.Repeat[list], ours.Repeat[list]},
	"slices.Replace":          {slices.Replace[list], ours.Replace[list]},
	"slices.Reverse":          {slices.Reverse[list], ours.Reverse[list]},
	"slices.Sort":             {slices.Sort[list], ours.Sort[list]},
	"slices.SortFunc":         {slices.SortFunc[list], ours.SortFunc[list]},
	"slices.SortStableFunc":   {slices.SortStableFunc[list], ours.SortStableFunc[list]},
	"slices.Values":           {slices.Values[list], ours.Values[list]},
	"slices.BinarySearchFunc": {slices.BinarySearchFunc[list, float64, float64], ours.BinarySearchFunc[list, float64, float64]},
	"slices.CompareFunc":      {slices.CompareFunc[list, list], ours.CompareFunc[list, list]},
	"slices.EqualFunc":        {slices.EqualFunc[list, list], ours.EqualFunc[list, list]},
	"slices.Collect":          {slices.Collect[float64], ours.Collect[float64]},
	"slices.Sorted":           {slices.Sorted[float64], ours.Sorted[float64]},
	"slices.SortedFunc":       {slices.SortedFunc[float64], ours.SortedFunc[float64]},
	"slices.SortedStableFunc": {slices.SortedStableFunc[float64], ours.SortedStableFunc[float64]},
	"maps.All":                {maps.All[table], ourmaps.All[table]},
	"maps.Clone":              {maps.Clone[table], ourmaps.Clone[table]},
	"maps.DeleteFunc":         {maps.DeleteFunc[table], ourmaps.DeleteFunc[table]},
	"maps.Insert":             {maps.Insert[table], ourmaps.Insert[table]},
	"maps.Keys":               {maps.Keys[table], ourmaps.Keys[table]},
	"maps.Values":             {maps.Values[table], ourmaps.Values[table]},
	"maps.Copy":               {maps.Copy[table, table], ourmaps.Copy[table, table]},
	"maps.Equal":              {maps.Equal[table, table], ourmaps.Equal[table, table]},
	"maps.EqualFunc":          {maps.EqualFunc[table, table], ourmaps.EqualFunc[table, table]},
	"maps.Collect":            {maps.Collect[int, float64], ourmaps.Collect[int, float64]},
	"cmp.Compare":             {cmp.Compare[float64], ourcmp.Compare[float64]},
	"cmp.Less":                {cmp.Less[float64], ourcmp.Less[float64]},
	"cmp.Or":                  {cmp.Or[float64], ourcmp.Or[float64]},
}

func TestEveryStandardFunctionIsThere(t *testing.T) {
	folders, err := source.Files.ReadDir(".")
	if err != nil {
		t.Fatal(err)
	}
	for _, folder := range folders {
		pkg, err := importer.ForCompiler(token.NewFileSet(), "gc", nil).Import(folder.Name())
		if err != nil {
			t.Fatal(err)
		}
		for _, name := range pkg.Scope().Names() {
			if function, ok := pkg.Scope().Lookup(name).(*types.Func); ok && function.Exported() && pairs[function.FullName()][1] == nil {
				t.Errorf("%s is missing", function.FullName())
			}
		}
	}
}

func TestResultsMemoryAndPanicsAreTheStandardOnes(t *testing.T) {
	for name, pair := range pairs {
		for seed := range uint64(500) {
			if want, got := outcome(name, pair[0], seed), outcome(name, pair[1], seed); got != want {
				t.Errorf("%s, seed %d:\ngot  %s\nwant %s", name, seed, got, want)
				break
			}
		}
	}
}

// outcome calls a function on random arguments, and describes its results or its panic, and then the arguments.
func outcome(name string, function any, seed uint64) (text string) {
	f, m := reflect.ValueOf(function), &maker{Rand: rand.New(rand.NewPCG(seed, 0))}
	var args []reflect.Value
	for t := range f.Type().Ins() {
		args = append(args, reflect.ValueOf(m.make(t)).Convert(t))
	}
	defer func() { text += fmt.Sprint(recover(), m.memory, m.tables) }()
	call := f.Call
	if f.Type().IsVariadic() {
		call = f.CallSlice
	}
	for _, result := range call(args) {
		text += describe(result, strings.HasPrefix(name, "maps.")) + "; "
	}
	return text
}

// describe shows a slice with its spare capacity, and a sequence by its first five items, so that it is also stopped early.
func describe(v reflect.Value, unordered bool) string {
	var items []string
	switch {
	case v.Kind() == reflect.Slice:
		return fmt.Sprintf("%#v, then %v", v, v.Slice(v.Len(), v.Cap()))
	case v.Kind() != reflect.Func:
		return fmt.Sprintf("%#v", v)
	case v.Type().CanSeq():
		for item := range v.Seq() {
			if items = append(items, describe(item, false)); len(items) == 5 {
				break
			}
		}
	default:
		for key, item := range v.Seq2() {
			if items = append(items, fmt.Sprint(key, item)); len(items) == 5 {
				break
			}
		}
	}
	if unordered {
		slices.Sort(items)
	}
	return fmt.Sprint(items)
}

// A maker cuts all slices from one array, so that they overlap and have spare capacity.
type maker struct {
	*rand.Rand
	memory list
	tables []table
}

func (m *maker) number() float64 {
	return list{0, math.Copysign(0, -1), math.NaN(), 1, 1.25, 1.5, 2, 2.5, 3, 4, 5.5}[m.IntN(11)]
}

func (m *maker) list() list {
	if m.memory == nil {
		for range 1 << m.IntN(7) {
			m.memory = append(m.memory, m.number())
		}
	}
	if m.IntN(8) == 0 {
		return nil
	}
	cuts := []int{m.IntN(len(m.memory)/4 + 1), m.IntN(len(m.memory) + 1), m.IntN(len(m.memory) + 1)}
	slices.Sort(cuts)
	return m.memory[cuts[0]:cuts[1]:cuts[2]]
}

func (m *maker) table() (made table) {
	if n := m.IntN(5); n > 0 {
		made = table{}
		for range n - 1 {
			made[m.IntN(3)] = float64(m.IntN(2))
		}
	}
	m.tables = append(m.tables, made)
	return made
}

// make returns a random value of a type.
func (m *maker) make(t reflect.Type) any {
	for _, candidate := range []any{
		m.IntN(8) - 1, m.number(), m.list(), []list{m.list(), m.list()}, m.table(),
		slices.Values(slices.Clone(m.list())), slices.All(slices.Clone(m.list())),
		func(x float64) bool { return x > 2 },
		func(a, b float64) bool { return a-b < 1 },
		func(a, b float64) int { return 3 * cmp.Compare(math.Floor(a), math.Floor(b)) },
		func(key int, x float64) bool { return float64(key) == x },
	} {
		if reflect.TypeOf(candidate) == t {
			return candidate
		}
	}
	panic("no value of type " + t.String())
}
