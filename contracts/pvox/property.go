package pvox

import "github.com/assetmcp/assetmcp/contracts/schema"

// A Property is a physical quantity of a material.
type Property string

// The physical properties.
const (
	PropertyDensity             Property = "density"
	PropertyHardness            Property = "hardness"
	PropertyTensileStrength     Property = "tensile-strength"
	PropertyCompressiveStrength Property = "compressive-strength"
	PropertyShearStrength       Property = "shear-strength"
	PropertyFractureEnergy      Property = "fracture-energy"
	PropertyFriction            Property = "friction"
	PropertyRestitution         Property = "restitution"
	PropertyThermalConductivity Property = "thermal-conductivity"
	PropertyHeatCapacity        Property = "heat-capacity"
	PropertyThermalExpansion    Property = "thermal-expansion"
	PropertyIgnitionTemperature Property = "ignition-temperature"
	PropertyMeltingTemperature  Property = "melting-temperature"
	PropertyPorosity            Property = "porosity"
	PropertyPermeability        Property = "permeability"
	PropertyMoistureResponse    Property = "moisture-response"
	PropertyFlammability        Property = "flammability"
	PropertyCorrosionRate       Property = "corrosion-rate"
	PropertyInteriorThickness   Property = "interior-thickness"
)

// A scale is the unit of a property and the range of its values.
type scale struct {
	unit            string
	lowest, highest float64
}

type propertyRule struct {
	name Property
	scale
	neededBy []Capability
	critical bool // where it is needed, a default value will not do
}

var (
	forDestruction = []Capability{CapabilityDestruction}
	forHeat        = []Capability{CapabilityThermal}
	forMoisture    = []Capability{CapabilityMoisture}
	forFluids      = []Capability{CapabilityMoisture, CapabilityFluidBoundary}
)

var properties = [...]propertyRule{
	{PropertyDensity, scale{"kg/m3", epsilon, 5e4}, forDestruction, true},
	{PropertyHardness, scale{"Pa", epsilon, 1e12}, forDestruction, true},
	{PropertyTensileStrength, scale{"Pa", epsilon, 1e12}, forDestruction, true},
	{PropertyCompressiveStrength, scale{"Pa", epsilon, 1e12}, forDestruction, true},
	{PropertyShearStrength, scale{"Pa", epsilon, 1e12}, forDestruction, true},
	{PropertyFractureEnergy, scale{"J/m2", epsilon, 1e9}, forDestruction, true},
	{PropertyFriction, scale{"1", 0, 1}, forDestruction, false},
	{PropertyRestitution, scale{"1", 0, 1}, forDestruction, false},
	{PropertyThermalConductivity, scale{"W/(m*K)", 0, 1e5}, forHeat, false},
	{PropertyHeatCapacity, scale{"J/(kg*K)", 0, 1e7}, forHeat, false},
	{PropertyThermalExpansion, scale{"1/K", -1, 1}, forHeat, false},
	{PropertyIgnitionTemperature, scale{"K", epsilon, 1e5}, forHeat, true},
	{PropertyMeltingTemperature, scale{"K", epsilon, 1e5}, forHeat, true},
	{PropertyPorosity, scale{"1", 0, 1}, forFluids, false},
	{PropertyPermeability, scale{"m2", 0, 1}, forFluids, false},
	{PropertyMoistureResponse, scale{"1", 0, 1}, forMoisture, false},
	{PropertyFlammability, scale{"1", 0, 1}, forHeat, false},
	{PropertyCorrosionRate, scale{"m/s", 0, 1}, forMoisture, false},
	{PropertyInteriorThickness, scale{"m", epsilon, 1e6}, forDestruction, true},
}

// Properties returns every property, in the order that records list them.
func Properties() []Property {
	names := make([]Property, len(properties))
	for i, p := range properties {
		names[i] = p.name
	}
	return names
}

// Constraint implements [schema.Constrained].
func (Property) Constraint() schema.Constraint { return schema.Enum(Properties()...) }

// Unit returns the unit in which p is given, or "" if p is not a property.
func (p Property) Unit() string {
	if i := p.position(); i >= 0 {
		return properties[i].unit
	}
	return ""
}

func (p Property) position() int {
	for i := range properties {
		if properties[i].name == p {
			return i
		}
	}
	return -1
}

// scaleConditions ties the unit and range of a value to its property.
func scaleConditions() []schema.Condition {
	var scales []scale
	measured := map[scale][]Property{}
	for _, p := range properties {
		if measured[p.scale] == nil {
			scales = append(scales, p.scale)
		}
		measured[p.scale] = append(measured[p.scale], p.name)
	}
	var conditions []schema.Condition
	for _, s := range scales {
		conditions = append(conditions, schema.If(schema.Is("/property", measured[s]...)).
			Then(schema.Is("/unit", s.unit), schema.AtLeast("/value", s.lowest), schema.AtMost("/value", s.highest)))
	}
	return conditions
}
