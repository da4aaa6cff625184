"""A benchmark run: `plan.plan_run`, then `steps.preview`, or `steps.approve` and `steps.carry_out`.

Running the same command again does only what is still missing.
"""
