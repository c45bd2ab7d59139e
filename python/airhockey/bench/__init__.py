"""Benchmarks: each module measures one part beside its best alternative, in one run."""
