# The loops of the sweep language, which docs/sweeps.md describes. This file is evaluated as a
# directives file is, so every other command goes to Python, between the marks of its scope.
namespace eval ::sweep {
    variable most_points $::parameters(most_points)
    variable points 0
    # How many scopes have been opened. A body during which none opens is a point.
    variable scopes 0
    variable own_file [file normalize [info script]]
    # The file and first line of each body that is running, by its frame. Tcl does not keep these.
    variable bodies {}
}

proc sweep {args} {
    if {[llength $args] < 3 || [llength $args] % 2 == 0} {
        error "sweep takes names, each with a list of values, and then a body"
    }
    set combinations [list {}]
    foreach {names values} [lrange $args 0 end-1] {
        set width [llength $names]
        if {$width == 0 || [llength $values] == 0 || [llength $values] % $width} {
            error "sweep needs one value or more for each of: $names"
        }
        ::sweep::allow [expr {[llength $combinations] * [llength $values] / $width}]
        set longer {}
        foreach labels $combinations {
            for {set first 0} {$first < [llength $values]} {incr first $width} {
                set extended $labels
                foreach name $names value [lrange $values $first [expr {$first + $width - 1}]] {
                    lappend extended $name $value
                }
                lappend longer $extended
            }
        }
        set combinations $longer
    }
    incr ::sweep::scopes
    foreach labels $combinations {
        if {![::sweep::scope $labels [lindex $args end]]} break
    }
}

proc point {args} {
    if {[llength $args] % 2 == 0} {
        error "point takes names, each with a value, and then a body"
    }
    ::sweep::scope [lrange $args 0 end-1] [lindex $args end]
    return
}

# Runs the body two levels up, with its labels as variables. Returns false after a `break`.
proc ::sweep::scope {labels body} {
    variable scopes
    variable points
    variable bodies
    set number [incr scopes]
    set caller [expr {[info frame] - 2}]
    lassign [place_of $caller] file line
    set lines_before [expr {[lines [dict get [info frame $caller] cmd]] - [lines $body]}]
    set first [expr {$line + max($lines_before, 0)}]
    set outer $bodies
    dict set bodies [expr {$caller + 3}] [list $file $first]

    emit $file $line open_scope {*}$labels
    foreach {name value} $labels {
        uplevel 2 [list set $name $value]
    }
    set code [catch {uplevel 2 $body} message options]
    set bodies $outer
    if {$code == 1} {
        set offset 1
        regexp {.*"uplevel" body line (\d+)} [dict get $options -errorinfo] -> offset
        emit $file [expr {$first + $offset - 1}] fail $message
    }
    set is_point [expr {$code == 0 && $scopes == $number}]
    emit $file $line close_scope $is_point
    if {$code == 1 || $code == 2} {
        return -options $options $message
    }
    allow [incr points $is_point]
    return [expr {$code != 3}]
}

# The file and line of the innermost command of the user's, from this frame outwards.
proc ::sweep::place_of {level} {
    variable own_file
    variable bodies
    for {} {$level > 0} {incr level -1} {
        set frame [info frame $level]
        if {[dict exists $bodies $level]} {
            lassign [dict get $bodies $level] file first
            return [list $file [expr {$first + [dict get $frame line] - 1}]]
        }
        if {[dict exists $frame file] && [dict get $frame file] ne $own_file} {
            return [list [dict get $frame file] [dict get $frame line]]
        }
    }
}

proc unknown {args} {
    emit {*}[::sweep::place_of [expr {[info frame] - 1}]] {*}$args
}

proc ::sweep::lines {text} {
    regexp -all {\n} $text
}

proc ::sweep::allow {count} {
    variable most_points
    if {$count > $most_points} {
        error "a sweep may have at most $most_points points"
    }
}

# Scripts for Vitis end with it, but here it would drop the points that follow without a word.
proc exit {args} {
    error "the sweep ended early: take out `exit`"
}

set directives $parameters(directives)
set path $parameters(script)
unset parameters
source -encoding utf-8 $path
