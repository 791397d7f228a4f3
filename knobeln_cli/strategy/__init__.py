"""The solver, win chances, computer players and reviews. Only this package imports numpy."""
