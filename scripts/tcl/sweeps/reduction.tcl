# A sum of products modulo q by each method of reduction, reduced once or at every term (Zijlstra's
# thesis, Table 4.1 and Figures 4.3 and 4.4). A point's run is 16 sums, back to back.
describe_sweep -format 1 -title "Methods of reduction"
set_kernel kernels/dot_product.toml
set_synthesis flat

# By width, three primes: one of no special form, 2^w - 2^l + 1, and 2^w - c.
set moduli {
    13 {6673 7681 8147}
    17 {106657 130817 130987}
    23 {6825811 8380417 8386817}
    30 {873703723 1073479681 1073741789}
}
set methods {divide barrett montgomery solinas pseudo-mersenne seo tables}

proc dot_product {bits method reduce terms} {
    set form [expr {$method eq "solinas" ? 1 : $method eq "pseudo-mersenne" ? 2 : 0}]
    set q [lindex [dict get $::moduli $bits] $form]
    set_group "$bits bits, $terms terms"
    set_label q $q
    set_parameter MODULUS $q
    set_parameter REDUCTION [string map {- _} [string toupper $method]]
    set_parameter EVERY_TERM [expr {$reduce eq "every-term"}]
    set_parameter TERMS $terms
}

# At 30 bits the sum would pass 62 bits, so it cannot wait.
sweep {bits reduce} {
    23 once 23 every-term 13 once 17 once 30 every-term
} method $methods terms 20 {
    dot_product $bits $method $reduce $terms
}

sweep {bits method} {23 pseudo-mersenne} terms {10 40 100} reduce {once every-term} {
    dot_product $bits $method $reduce $terms
}
