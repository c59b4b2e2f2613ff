from backprop_lab.exports.run_file import table_in
from backprop_lab.runs.limits import Limits
from backprop_lab.runs.snapshot import restore


def open_run_file(file):
    table = table_in(file)
    return restore(file.snapshot, Limits(), lambda _: table), table
