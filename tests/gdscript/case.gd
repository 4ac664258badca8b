extends Node
## The base of a test script: [code]extends "case.gd"[/code]. Tests may [code]await[/code], and
## the nodes that they add as children are freed afterwards.

var checks := 0


func check(condition: bool, what := "") -> void:
	checks += 1
	if not condition:
		push_error("Check failed. %s" % what)


func check_equal(actual: Variant, expected: Variant, what := "") -> void:
	checks += 1
	if actual != expected:
		push_error("Expected %s, got %s. %s" % [expected, actual, what])


func check_near(actual: float, expected: float, tolerance := 1e-5, what := "") -> void:
	checks += 1
	if not absf(actual - expected) <= tolerance:
		push_error("Expected %s within %s, got %s. %s" % [expected, tolerance, actual, what])
