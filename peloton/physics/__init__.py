"""Forces and bodies, as kernels on bare numbers."""
