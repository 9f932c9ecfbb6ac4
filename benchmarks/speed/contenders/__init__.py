"""One module for each workload, with our side and the peers' next to each other.

A peer is imported inside its own function, so that no other process pays for it in time or memory.
Peers get their rows scaled, and any random batches drawn, before the clock starts; we do not. They work
in single precision wherever that is faster and leaves their error as it is.
"""
