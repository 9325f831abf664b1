package conformance

// CheckCase is Case.Check for a test that is expected to fail.
var CheckCase = Case.check
