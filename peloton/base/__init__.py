"""What every room needs: errors, safe writes, geometry, arrays, wording and the kernel decorator."""
