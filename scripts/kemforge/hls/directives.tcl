# Evaluates a directives file. Each command that it calls is printed as one line of words in
# hexadecimal, after a marker: the file, the line, the command and its arguments.

proc report {level words} {
    set frame [dict create file $::path line 0]
    for {set i $level} {$i > 0} {incr i -1} {
        set candidate [info frame $i]
        if {[dict exists $candidate file] && [dict get $candidate file] ne $::prelude} {
            set frame $candidate
            break
        }
    }
    emit [dict get $frame file] [dict get $frame line] {*}$words
}

proc emit {args} {
    set line directive
    foreach word $args {
        append line : [binary encode hex [encoding convertto utf-8 $word]]
    }
    puts "\n$line"
}

# Any command that Tcl lacks lands here, and Python decides whether it is a directive.
proc unknown {args} {
    report [info frame] $args
}

# The set's parameters come through the environment, so that Tcl never parses them.
array set parameters {}
dict for {name value} [array get env KEMFORGE_PARAMETER_*] {
    set parameters([string range $name [string length KEMFORGE_PARAMETER_] end]) $value
}
unset -nocomplain name value

set prelude [file normalize [info script]]
set path $env(KEMFORGE_DIRECTIVES)
source -encoding utf-8 $path
