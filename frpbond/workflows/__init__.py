"""The papers' procedures and the tasks built on models: train, compare, calibrate, design, study, audit."""
