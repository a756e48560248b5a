"""What every room needs: errors, safe writes, geodesy and the kernel decorator."""
