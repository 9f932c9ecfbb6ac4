"""The mechanics-shaped forms behind `recommended`, one module for each problem."""
