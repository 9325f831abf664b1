package gltf

import (
	"encoding/binary"
	"encoding/json"
	"slices"
)

// An object is a JSON object that is only ever written.
type object = map[string]any

// Write returns a GLB file of the parts. It keeps their positions, normals and
// indices and their materials' colours, and nothing else.
func Write(parts []Part) ([]byte, error) {
	var bin []byte
	var views, accessors, materials, primitives []object
	const ofVertices, ofIndices = 34962, 34963
	add := func(data []byte, target int, accessor object) int {
		accessor["bufferView"] = len(views)
		views = append(views, object{"buffer": 0, "byteOffset": len(bin), "byteLength": len(data), "target": target})
		bin, accessors = append(bin, data...), append(accessors, accessor)
		return len(accessors) - 1
	}
	for i, p := range parts {
		low, high := VecAt(p.Positions, 0), VecAt(p.Positions, 0)
		for j, x := range p.Positions {
			low[j%3], high[j%3] = min(low[j%3], float64(x)), max(high[j%3], float64(x))
		}
		count := len(p.Positions) / 3
		attributes := object{"POSITION": add(bytesOf(p.Positions), ofVertices, object{"type": "VEC3", "componentType": typeFloat32, "count": count, "min": low, "max": high})}
		if p.Normals != nil {
			attributes["NORMAL"] = add(bytesOf(p.Normals), ofVertices, object{"type": "VEC3", "componentType": typeFloat32, "count": count})
		}
		indices := add(bytesOf(p.Indices), ofIndices, object{"type": "SCALAR", "componentType": typeUint32, "count": len(p.Indices)})
		primitives = append(primitives, object{"attributes": attributes, "indices": indices, "material": i})
		materials = append(materials, object{"pbrMetallicRoughness": object{"baseColorFactor": p.Material.Color, "metallicFactor": 0}})
	}
	text, err := json.Marshal(object{
		"asset": object{"version": "2.0"}, "scene": 0, "scenes": []object{{"nodes": []int{0}}}, "nodes": []object{{"mesh": 0}},
		"meshes": []object{{"primitives": primitives}}, "materials": materials,
		"accessors": accessors, "bufferViews": views, "buffers": []object{{"byteLength": len(bin)}},
	})
	if err != nil {
		return nil, err
	}
	for len(text)%4 != 0 {
		text = append(text, ' ')
	}
	size := func(n int) []byte { return le.AppendUint32(nil, uint32(n)) }
	return slices.Concat(
		[]byte(glbMagic), size(2), size(28+len(text)+len(bin)),
		size(len(text)), []byte(jsonChunk), text,
		size(len(bin)), []byte(binChunk), bin,
	), nil
}

func bytesOf[T float32 | uint32](list []T) []byte {
	data, _ := binary.Append(nil, le, list) // fails only for types of no fixed size
	return data
}
