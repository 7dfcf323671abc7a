// Only one GPU of several includes this.
