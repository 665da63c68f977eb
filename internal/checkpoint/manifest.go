package checkpoint

import "github.com/xrepl-go/xrepl/internal/engine"

// version is the latest version of the format.
const version = 1

// Contents is what a checkpoint holds.
type Contents struct {
	Program
	Values []byte          // of the Program's variables, which refer to Arrays by number
	Arrays []*engine.Array // each once
	// Titles gives the arrays that NumPy is to find by name. Only Write uses it.
	Titles map[string]*engine.Array
}

// Program is a session's declarations.
type Program struct {
	Pieces    []Piece                `json:"pieces"`
	Names     map[string]int         `json:"names"`     // the piece that declares each
	Variables []int                  `json:"variables"` // the pieces that declare those which have values, in that order
	Written   map[string]Declaration `json:"written"`   // by "Name" or "Type.Method"
	Unsaved   []Unsaved              `json:"unsaved"`
}

// Piece is some Go that is checked like a cell, but sees only the names that it lists.
type Piece struct {
	Label   string            `json:"label"` // for the places in errors
	Code    string            `json:"code"`
	Uses    map[string]int    `json:"uses,omitempty"`    // the earlier piece that declares each name
	Imports map[string]string `json:"imports,omitempty"` // paths
}

// Declaration is what the user wrote for a name. It is shown, and never run.
type Declaration struct {
	Comment string `json:"comment,omitempty"`
	Code    string `json:"code,omitempty"`
}

// Unsaved is something of the session that the checkpoint lacks.
type Unsaved struct {
	Name   string `json:"name"`
	Reason string `json:"reason"`
}

type manifest struct {
	Version int `json:"version"`
	Program
	Random   random    `json:"random"`
	Storages []storage `json:"storages"`
	Arrays   []array   `json:"arrays"`
}

type random struct {
	Seed  int64  `json:"seed,string"`
	Calls uint64 `json:"calls,string"`
}

// storage is the elements that an array and its views share.
type storage struct {
	Label         string         `json:"label"` // for messages
	Member        string         `json:"member"`
	DType         string         `json:"dtype"`
	Shape         []int          `json:"shape"`
	Layout        layout         `json:"layout"`
	Devices       int            `json:"devices"` // how many there were
	Mode          string         `json:"mode"`
	Evicted       bool           `json:"evicted,omitempty"`
	Contributions *contributions `json:"contributions,omitempty"`
}

// contributions are those of a storage in a partial mode.
type contributions struct {
	DType   string   `json:"dtype"`
	Members []string `json:"members"` // one for each block
}

type array struct {
	view
	ReadOnly string `json:"read_only,omitempty"` // the message for a write
	// Contribution is set for a view of one contribution, whose own storage is a copy for when that cannot be kept.
	Contribution *view `json:"contribution,omitempty"`
}

type view struct {
	Storage int    `json:"storage"`
	Origin  []int  `json:"origin"`
	Axes    []axis `json:"axes"`
	Block   *int   `json:"block,omitempty"`
	Device  *int   `json:"device,omitempty"`
}

type axis struct {
	Along  *int `json:"along,omitempty"` // nil for a new or a broadcast axis
	Step   int  `json:"step"`
	Length int  `json:"length"`
}

// layout has device -1 for Host, and a nil axis for Whole.
type layout struct {
	Rule    string           `json:"rule"`
	Axes    []*int           `json:"axes,omitempty"`
	Run     int              `json:"run,omitempty"`
	Devices []int            `json:"devices,omitempty"`
	Sizes   []int            `json:"sizes,omitempty"`
	Grid    []int            `json:"grid,omitempty"`
	Order   []int            `json:"order,omitempty"`
	Indices map[int][]string `json:"indices,omitempty"`
	Blocks  []block          `json:"blocks,omitempty"`
	Shape   []int            `json:"shape,omitzero"`
}

type block struct {
	Device int      `json:"device"`
	Ranges [][3]int `json:"ranges"` // start, step and count
}
