// What firmware sees of the simulated system in soc.cpp. The tests compile the driver with this
// file included first, which sends its register accesses to the RTL.
#ifndef SOC_H
#define SOC_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// SOC_LATE is a slow source: a word every 2048 cycles.
enum soc_entropy { SOC_RANDOM, SOC_STUCK, SOC_ABSENT, SOC_LATE };

struct soc_state {
  enum soc_entropy entropy;
  long cycles, reads, writes;
  long access_cycles;  // The least that one bus access takes.
  // Faults. Each counts down, and strikes when it reaches zero.
  long accesses_to_zeroize;
  long data_reads_to_flip;
  // How many writes had this value.
  long watched_value, watched_writes;
};
extern struct soc_state soc;

uint32_t soc_read(uintptr_t address);
void soc_write(uintptr_t address, uint32_t value);
void soc_tick(void);
void soc_zeroize(void);
int soc_irq(void);

#define SOC_CYCLES_A_MICROSECOND 200
#define KEMFORGE_READ32 soc_read
#define KEMFORGE_WRITE32 soc_write

#ifdef __cplusplus
}
#endif
#endif
