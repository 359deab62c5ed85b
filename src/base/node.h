/* A process's share of the node on which a launcher such as mpirun started it. */
#ifndef AXEB_NODE_H
#define AXEB_NODE_H

#include <stdbool.h>
#include <stdint.h>

/* This process's rank among those of the whole job on this node, and their number. If no launcher
 * has left them in the environment, it returns false and sets neither. */
bool ask_launcher(int *node_rank, int *node_size);

/* How many threads each rank should use, or 0 for all that OpenMP offers. */
int share_of_threads(int node_size);

/* The bytes of the machine, or of the container; and those that fall to this process. */
int64_t machine_memory(void);
int64_t share_of_memory(void);

#endif
