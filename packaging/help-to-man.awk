# Turns the text of --help into a man page. The caller sets name, summary, version and date.

function escape(text) {
  gsub(/\\/, "\\e", text)
  gsub(/-/, "\\-", text)
  return (text ~ /^[.']/ ? "\\&" : "") text
}

function trim(text) {
  sub(/^ +/, "", text)
  return text
}

BEGIN {
  printf ".TH %s 1 %s \"%s\"\n.nh\n.ad l\n.SH NAME\n%s \\- %s\n", toupper(name), date, version, name, escape(summary)
}

sub(/^Usage: /, "") {
  printf ".SH SYNOPSIS\n%s\n.SH DESCRIPTION\n", escape($0)
  next
}

/^$/ {
  blank = 1
  next
}

# A heading stands alone after a blank line.
blank && /^[A-Z][^.]*:$/ {
  section = toupper(substr($0, 1, length($0) - 1))
  printf ".SH \"%s\"\n", section
  blank = 0
  next
}

/^  [^ ]/ && section == "EXAMPLE" {
  print ".P\n" escape(trim($0))
  next
}

# An entry's label ends where two spaces do, or with the line.
/^  [^ ]/ && section {
  entry = trim($0) "  "
  gap = index(entry, "  ")
  print ".TP\n\\fB" escape(substr(entry, 1, gap - 1)) "\\fR"
  $0 = trim(substr(entry, gap, length(entry) - gap - 1))
}

$0 != "" {
  if (blank && paragraphs++) print ".P"
  print escape(trim($0))
}

{ blank = 0 }
