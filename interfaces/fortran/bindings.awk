# Writes the Fortran module from the output of "cc -E -dD lattiq.h". The caller sets frame, the file with all the rest.
# A declaration that it cannot translate becomes a comment, which tests/fortran/fortran.sh refuses.

function scalar(c_name, fortran, bytes, nothing) {
  type[c_name] = fortran
  size[c_name] = alignment[c_name] = bytes
  zero[c_name] = nothing
}

BEGIN {
  scalar("char", "character(kind=c_char)", 1, "c_null_char")
  scalar("_Bool", "logical(c_bool)", 1, ".false.")
  scalar("bool", "logical(c_bool)", 1, ".false.")
  scalar("uint8_t", "integer(c_int8_t)", 1, 0)
  scalar("int", "integer(c_int)", 4, 0)
  scalar("unsigned", "integer(c_int)", 4, 0)
  scalar("int32_t", "integer(c_int32_t)", 4, 0)
  scalar("uint32_t", "integer(c_int32_t)", 4, 0)
  scalar("long", "integer(c_long)", 8, 0)
  scalar("int64_t", "integer(c_int64_t)", 8, 0)
  scalar("uint64_t", "integer(c_int64_t)", 8, 0)
  scalar("size_t", "integer(c_size_t)", 8, 0)
  scalar("float", "real(c_float)", 4, 0)
  scalar("double", "real(c_double)", 8, 0)
  scalar("pointer", "type(c_ptr)", 8, "c_null_ptr")
  scalar("function", "type(c_funptr)", 8, "c_null_funptr")
}

function trim(text) {
  gsub(/^ +| +$/, "", text)
  return text
}

function round_up(bytes, unit) { return int((bytes + unit - 1) / unit) * unit }

# Numbers and known constants, joined by << or by +, - and *.
function evaluate(text,    at) {
  text = trim(text)
  if (text ~ /^-?[0-9]+[uU]?$/) return text + 0
  if (text in constant) return constant[text]
  if ((at = index(text, "<<"))) return evaluate(substr(text, 1, at - 1)) * 2 ^ evaluate(substr(text, at + 2))
  if (match(text, / [-+] [^-+]*$/) || match(text, / \* [^*]*$/)) {
    at = RSTART
    if (substr(text, at + 1, 1) == "*") return evaluate(substr(text, 1, at)) * evaluate(substr(text, at + 3))
    return evaluate(substr(text, 1, at)) + (substr(text, at + 1, 1) == "+" ? 1 : -1) * evaluate(substr(text, at + 3))
  }
  unknown = text
  return 0
}

function define(name, value) {
  constant[name] = value
  return sprintf("  integer(c_int), parameter :: %s = %d\n", name, value)
}

# Split at the commas that are outside parentheses, and return the count.
function split_list(text, items,    i, depth, count, letter) {
  items[count = 1] = ""
  for (i = 1; i <= length(text); i++) {
    letter = substr(text, i, 1)
    depth += (letter == "(") - (letter == ")")
    if (letter == "," && !depth) items[++count] = ""
    else items[count] = items[count] letter
  }
  return trim(items[count]) == "" ? count - 1 : count
}

# Describe one declaration in d: name, base, stars, shape (with Fortran's order of indices), count and fixed (const).
function parse(text,    words, n) {
  d["shape"] = ""
  d["count"] = 1
  if (match(text, /\(\*[A-Za-z0-9_]+\)\(/)) text = "function " substr(text, RSTART + 2, RLENGTH - 4)
  if (match(text, /\(\*[A-Za-z0-9_]+\)\[/))
    text = substr(text, 1, RSTART - 1) "*" substr(text, RSTART + 2, RLENGTH - 4)
  while (match(text, /\[[^]]*\]$/)) {
    n = RSTART
    words[0] = RLENGTH > 2 ? evaluate(substr(text, n + 1, RLENGTH - 2)) : "*"
    d["count"] *= words[0]
    d["shape"] = d["shape"] (d["shape"] == "" ? "" : ", ") words[0]
    text = substr(text, 1, n - 1)
  }
  d["fixed"] = text ~ /^ *const /
  d["stars"] = gsub(/\*/, " ", text)
  text = " " text
  gsub(/ (const|struct|enum) /, " ", text)
  n = split(text, words, " ")
  d["base"] = words[n - 1] in alias ? alias[words[n - 1]] : words[n - 1]
  d["name"] = words[n]
  if (d["base"] == "function") d["stars"] = 0
}

# The type of what was parsed, where it is held by value.
function held(    name) {
  name = d["stars"] ? "pointer" : d["base"]
  if (!(name in type)) unknown = name
  return name
}

function enumeration(body,    items, i, count, at, value, text) {
  count = split_list(body, items)
  for (i = 1; i <= count; i++) {
    at = index(items[i] "=", "=")
    value = at <= length(items[i]) ? evaluate(substr(items[i], at + 1)) : i > 1 ? value + 1 : 0
    text = text define(trim(substr(items[i], 1, at - 1)), value)
  }
  return text
}

# Every member starts as LQ_INIT leaves it, so the size is worked out here.
function structure(name, body,    lines, members, i, j, line_count, count, base, member, bytes, widest, text) {
  line_count = split(body, lines, ";")
  for (i = 1; i < line_count; i++) {
    count = split_list(lines[i], members)
    for (j = 1; j <= count; j++) {
      parse(j > 1 ? base " " members[j] : members[j])
      base = d["base"]
      member = held()
      if (unknown != "") return ""
      bytes = round_up(bytes, alignment[member]) + size[member] * d["count"]
      if (alignment[member] > widest) widest = alignment[member]
      text = text sprintf("    %s :: %s%s = %s\n", type[member], d["name"], d["shape"] == "" ? "" : "(" d["shape"] ")",
                          zero[member])
    }
  }
  scalar(name, "type(" name ")", round_up(bytes, widest), name "()")
  alignment[name] = widest
  is_struct[name] = 1
  sub(/ struct_size = 0/, " struct_size = " size[name], text)
  return "\n  type, bind(C) :: " name "\n" text "  end type\n\n"
}

function dummy(    base, intent) {
  base = d["base"]
  intent = d["fixed"] ? ", intent(in)" : ""
  if (d["stars"] == 0 && d["shape"] == "") return type[held()] ", value :: " d["name"]
  if (d["stars"] == 0) return type[held()] intent ", optional :: " d["name"] "(" d["shape"] ")"
  if (d["stars"] > 1 || d["shape"] != "")
    return "type(c_ptr), optional :: " d["name"] (d["shape"] != "" || d["list"] ? "(*)" : "")
  if (!(base in type)) return "type(c_ptr), value :: " d["name"]
  return type[base] intent ", optional :: " d["name"] (base in is_struct ? "" : "(*)")
}

function procedure(head, list,    items, i, count, name, kind, names, body) {
  parse(head)
  name = d["name"]
  kind = d["base"] == "void" && !d["stars"] ? "subroutine" : "function"
  if (kind == "function") body = "      " type[held()] " :: " name "\n"
  count = list == "void" ? 0 : split_list(list, items)
  for (i = 1; i <= count; i++) {
    parse(items[i])
    d["list"] = items[i] ~ /\*const \*/
    names = names (i == 1 ? "" : i % 4 == 1 ? ", &\n        " : ", ") d["name"]
    body = body "      " dummy() "\n"
  }
  return sprintf("    %s %s(%s) bind(C)\n      import\n%s    end %s\n", kind, name, names, body, kind)
}

function translate(text,    body, name, out, is_call, at) {
  unknown = ""
  if (match(text, /\{.*\}/)) {
    body = substr(text, RSTART + 1, RLENGTH - 2)
    name = trim(substr(text, RSTART + RLENGTH))
    if (text ~ /^(typedef )?enum /) alias[name] = "int"
    out = text ~ /^(typedef )?enum / ? enumeration(body) : structure(name, body)
  } else if (text ~ /^typedef [^(]*\(/) {
    parse(text ~ /^[^(]*\(\*/ ? text : substr(text, 1, index(text, "(") - 1))
    alias[d["name"]] = "function"
  } else if (sub(/^__attribute__ *\(\(visibility\("default"\)\)\) /, "", text)) {
    is_call = at = index(text, "(")
    out = procedure(substr(text, 1, at - 1), substr(text, at + 1, length(text) - at - 1))
  } else if (text !~ /^typedef struct /) {
    unknown = text
  }
  if (unknown != "") out = "  ! Left out, for its '" substr(unknown, 1, 40) "': " substr(text, 1, 60) "\n"
  if (is_call) calls = calls out
  else data = data out
}

/^# [0-9]+ "/ { ours = $0 ~ /lattiq\/[a-z_0-9]+\.h"/ }
ours && /^#define LQ_[A-Z_0-9]+ -?[0-9]+$/ { data = data define($2, $3) }
!ours || /^#/ { next }

{
  pending = pending " " $0
  if ($0 !~ /; *$/ || gsub(/\{/, "{", pending) != gsub(/\}/, "}", pending)) next
  gsub(/[ \t]+/, " ", pending)
  gsub(/\( /, "(", pending)
  sub(/ ?; ?$/, "", pending)
  translate(trim(pending))
  pending = ""
}

END {
  while ((getline line < frame) > 0) print (line == "@bindings@" ? data "\n  interface\n" calls "  end interface" : line)
}
