package arrayfile

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/xrepl-go/xrepl/internal/kernel"
)

// header is what a .npy file says of its array.
type header struct {
	dtype     kernel.DType
	bigEndian bool
	fortran   bool
	shape     []int
}

func (h header) array(name string) Array {
	return Array{Name: name, DType: h.dtype, Shape: h.shape, Fortran: h.fortran}
}

// A header is a Python dictionary whose values are a string, a bool and a flat tuple, so nothing in it nests.
// A list starts a structured dtype.
var headerItem = regexp.MustCompile(`^\s*['"](\w+)['"]\s*:\s*('[^']*'|"[^"]*"|True|False|\([^()]*\)|\[)\s*(,|}|)`)

func parseHeader(text string) (header, error) {
	items, err := splitHeader(text)
	if err != nil {
		return header{}, err
	}
	descr, order, shape := items["descr"], items["fortran_order"], items["shape"]
	if len(items) != 3 || !strings.ContainsAny(descr, `'"`) || order != "True" && order != "False" || !strings.HasPrefix(shape, "(") {
		return header{}, damaged(text)
	}
	h := header{fortran: order == "True"}
	if h.dtype, h.bigEndian, err = parseDType(strings.Trim(descr, `'"`)); err != nil {
		return header{}, err
	}
	h.shape, err = parseShape(shape)
	return h, err
}

// splitHeader returns the text of each key's value.
func splitHeader(text string) (map[string]string, error) {
	items := map[string]string{}
	rest, ok := strings.CutPrefix(strings.TrimSpace(text), "{")
	for ok && strings.TrimSpace(rest) != "}" {
		item := headerItem.FindStringSubmatch(rest)
		if item == nil {
			return nil, damaged(text)
		}
		key, value, end := item[1], item[2], item[3]
		if key == "descr" && value == "[" {
			return nil, errors.New("structured dtypes are not supported; save each field as an array of its own")
		}
		ok = end != "" && items[key] == ""
		items[key], rest = value, strings.TrimPrefix(end, ",")+rest[len(item[0]):]
	}
	if !ok {
		return nil, damaged(text)
	}
	return items, nil
}

func damaged(text string) error {
	return fmt.Errorf("the header is damaged: it must give just descr, fortran_order and shape, but is %.120q", strings.TrimSpace(text))
}

func parseDType(descr string) (t kernel.DType, bigEndian bool, err error) {
	code := descr
	if descr != "" && strings.Contains("<>|=", descr[:1]) {
		code = descr[1:]
	}
	for t := range kernel.NumDTypes {
		if t != kernel.BFloat16 && typeCode(t) == code {
			return t, descr[0] == '>', nil
		}
	}
	switch {
	case strings.HasPrefix(code, "O"):
		return 0, false, errors.New("it holds pickled Python objects, which are not supported; save a.astype(float) in NumPy")
	case code == "V2":
		return 0, false, errors.New("it holds untyped pairs of bytes, as NumPy writes bfloat16; save a.astype('float32') in NumPy")
	}
	return 0, false, fmt.Errorf("the dtype %.40q is not supported; supported: bool, integers, float16 to float64, complex64 and complex128", descr)
}

func parseShape(tuple string) ([]int, error) {
	inside := strings.TrimSpace(tuple[1 : len(tuple)-1])
	if inside == "" {
		return []int{}, nil
	}
	fields := strings.Split(strings.TrimSuffix(inside, ","), ",")
	if len(fields) > maxAxes {
		return nil, tooManyAxes(len(fields))
	}
	shape := make([]int, len(fields))
	for axis, field := range fields {
		length, err := strconv.Atoi(strings.TrimSuffix(strings.TrimSpace(field), "L")) // Python 2 wrote 5L
		if err != nil {
			return nil, fmt.Errorf("no array can have the shape %.120q", tuple)
		}
		shape[axis] = length
	}
	return shape, nil
}
