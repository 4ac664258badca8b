@tool
extends RefCounted
## Numbers as the dock shows them. Null, which gdqn sends for what it does not know, is a dash.

const UNKNOWN := "–"


static func count(value: float) -> String:
	if value >= 1e6:
		return "%s M" % String.num(value / 1e6, 2).trim_suffix(".0")
	if value >= 1e4:
		return "%d k" % roundi(value / 1e3)
	var whole := roundi(value)
	if whole < 1000:
		return str(whole)
	return "%d,%03d" % [floori(whole / 1000.0), whole % 1000]


static func share(value: Variant) -> String:
	if value == null:
		return UNKNOWN
	# Only a perfect score may read as one.
	return "%d%%" % (100 if value == 1 else mini(roundi(100 * value), 99))


## To three significant digits, since rewards come in any units.
static func amount(value: Variant) -> String:
	if value == null:
		return UNKNOWN
	if value == 0:
		return "0"
	var decimals := clampi(2 - floori(log(absf(value)) / log(10)), 0, 12)
	return String.num(value, decimals).trim_suffix(".0")


static func duration(seconds: Variant) -> String:
	if seconds == null:
		return UNKNOWN
	if seconds < 100:
		return "%d s" % roundi(seconds)
	if seconds < 100 * 60:
		return "%d min" % roundi(seconds / 60)
	return "%.1f h" % (seconds / 3600)
