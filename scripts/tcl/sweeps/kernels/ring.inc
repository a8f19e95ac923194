# What ring.hpp needs, until a sweep says otherwise.
set_parameter MODULUS 7681
set_parameter REDUCTION TABLES
set_parameter EVERY_TERM 0
