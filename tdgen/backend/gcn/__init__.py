"""What is particular to GCN and RDNA: the target, and the passes that only it needs."""
