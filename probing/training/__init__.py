"""What every fit shares: the optimiser, the device, and the scaling of its inputs."""
