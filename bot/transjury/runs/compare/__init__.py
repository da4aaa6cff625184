"""`/compare`: run what is missing, have it judged, store the question, and report.

It takes the steps of any other run, and adds its own before the plan and after the calls.
"""
