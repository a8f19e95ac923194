# A word from the Mover's block RAM has no time to be chosen and refreshed in the same cycle.
set_logic_delay -max 2.8 Mover
