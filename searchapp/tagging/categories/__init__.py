"""Categories: one SVM each where there are examples, and a start from labels and descriptions where there are none.

Only training and evaluation load scikit-learn.
"""
