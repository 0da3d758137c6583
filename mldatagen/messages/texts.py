"""The English text of each problem, by code. Jobs store codes, so a stored code must stay."""

from mldatagen.messages.language import translatable

MESSAGES = {
    "required": translatable("A value is required."),
    "unknown_parameter": translatable("There is no such parameter."),
    "not_a_choice": translatable("“{value}” is not one of: {choices}."),
    "not_a_number": translatable("“{value}” is not a number."),
    "not_finite": translatable("“{value}” is not a finite number."),
    "not_whole": translatable("“{value}” is not a whole number."),
    "not_text": translatable("Must be one line of printable text."),
    "ambiguous_count": translatable(
        "“{value}” is ambiguous: its mark could be decimal or separate thousands. "
        "Type the digits alone."
    ),
    "ambiguous_list": translatable(
        "“{value}” is ambiguous: a comma can be a decimal mark. Separate values with “;”."
    ),
    "too_long": translatable("Must have at most {limit} characters."),
    "too_many_values": translatable("At most {limit} values are allowed."),
    "at_least": translatable("Must be at least {bound}."),
    "at_most": translatable("Must be at most {bound}."),
    "above": translatable("Must be greater than {bound}."),
    "noise_range": translatable("Must be between 0 and 1; five per cent is 5% or {example}."),
    "fewer_samples_than_labels": translatable(
        "Must be at least {bound}, the number of labels, so that no shape is empty."
    ),
    "min_radius_above_default": translatable(
        "Must be at most {bound}, which is (q/10 + 1)/q for q = {n_labels}."
    ),
    "min_radius_not_below_max": translatable("Must be less than the maximum radius, {bound}."),
    "default_min_radius_not_below_max": translatable(
        "Left blank, the minimum radius defaults to {default}, which is not below the maximum, "
        "{bound}. Give a smaller minimum or a larger maximum."
    ),
    "radius_bounds_too_close": translatable(
        "Values have six decimals, so the radius bounds must be at least {gap} apart."
    ),
    "too_many_coordinates": translatable(
        "Labels × relevant features is {value}; the limit is {limit}."
    ),
    # Targets
    "radius_with_target": translatable("Leave it blank: with a target, the solver sets the radii."),
    "too_large_for_targets": translatable(
        "Targets allow up to {labels} labels, and up to {coordinates} labels × relevant features."
    ),
    "cardinality_out_of_reach": translatable(
        "Out of reach. With these sizes, the cardinality can be from {least} to {most}."
    ),
    "mean_ir_out_of_reach": translatable(
        "Out of reach. With the other parameters as they are, MeanIR can be from about {least} "
        "to {most}."
    ),
    "targets_too_fine": translatable(
        "Out of reach. The nearest result was cardinality {cardinality} with MeanIR {mean_ir}. "
        "Ask for those values, or try more rows or another seed."
    ),
    "model_too_narrow": translatable(
        "The file has {value} features, so none would be left to be relevant."
    ),
    "model_too_sparse": translatable(
        "The file's cardinality is {value}, but every generated row has a label. Give one of 1 "
        "or more."
    ),
    # Output and sweeps
    "share_range": translatable("Must be from {least} to {most}; thirty per cent is 30%."),
    "needs_learner": translatable("This option applies only if a learner is chosen."),
    "folds_and_test_size": translatable("Give a test size or a number of folds, not both."),
    "empty_fold": translatable("There are too few rows: a training or test file would be empty."),
    "too_large_for_matlab": translatable(
        "A MATLAB variable holds 2 GB, so at most {limit} rows of this data set fit."
    ),
    "ambiguous_counts": translatable(
        "“{value}” is ambiguous: it could be one number or several. Separate values with “;”."
    ),
    "too_many_sets": translatable("That is {value} data sets; the limit is {limit}."),
    "sweep_manifest": translatable(
        "This file holds a whole sweep. Give one of the zips inside it."
    ),
    # Reading files
    "xml_as_data": translatable("This is XML. Give the ARFF as the data, and this as its XML."),
    "other_label_count": translatable("The file itself says that it has {value} labels."),
    "not_numeric": translatable("The column “{name}” is not numeric."),
    "empty_file": translatable("There are no rows of data."),
    "damaged_file": translatable("The file is damaged, or is not {format}."),
    "unknown_format": translatable(
        "This is not a format that can be read. Save it as ARFF, CSV or MATLAB v7."
    ),
    "expands_too_far": translatable("Unpacked, the file is over the limit of {limit} MB."),
    "too_many_feature_values": translatable("The file has over {limit} feature values, the limit."),
    "too_many_label_values": translatable("The file has over {limit} rows × labels, the limit."),
    "not_a_header_choice": translatable("“{value}” is not yes, no, or a line number from 1."),
    "too_many_to_hold": translatable("The file has {value} values; the limit is {limit}."),
    "too_many_columns": translatable("The file has {value} columns; the limit is {limit}."),
    "bad_declaration": translatable("“{value}” is not an ARFF declaration."),
    "no_data_section": translatable("There is no @data line."),
    "unsupported_type": translatable(
        "“{name}” is of type {value}; only numeric and nominal attributes can be read."
    ),
    "repeated_name": translatable("Two columns are named “{name}”."),
    "row_length": translatable("The row has {value} values, where {expected} are expected."),
    "bad_sparse_row": translatable(
        "A sparse row is index-value pairs in braces, with each index once and below {limit}."
    ),
    "bad_number": translatable("“{value}” in “{name}” is not a finite number."),
    "ambiguous_number": translatable(
        "“{value}” in “{name}” is ambiguous: its mark could be decimal or separate thousands. "
        "Save the file with commas between columns, and no thousands separators."
    ),
    "undeclared_value": translatable("“{value}” is not a declared value of “{name}”."),
    "too_many_categories": translatable(
        "“{name}” holds more than {limit} different texts. Remove it if it identifies the rows."
    ),
    "bad_label": translatable("The label “{name}” is “{value}”; it must be 0 or 1."),
    "three_label_values": translatable(
        "The labels mix 1, 0 and -1, so it is not clear which of them means absent."
    ),
    "labels_unknown": translatable(
        "Say which columns are labels: give Mulan's XML, their names, or how many come last."
    ),
    "stale_label_count": translatable(
        "Weka has moved this file's columns since its “-C” was written. "
        "Give Mulan's XML, the labels' names, or how many come last."
    ),
    "labels_given_twice": translatable("Give the labels or an XML file, not both."),
    "label_not_found": translatable("No column is named “{name}”, which is listed as a label."),
    "label_count": translatable(
        "{value} of its {columns} columns are taken as labels; "
        "at least two labels and one feature are needed."
    ),
    "bad_xml": translatable("This is not Mulan's XML: {cause}."),
    "xml_entities": translatable("XML with entities is refused, as it can expand without limit."),
    "xml_without_labels": translatable("The XML has no label elements."),
    "matlab_hdf5": translatable(
        "MATLAB v7.3 files cannot be read. In MATLAB, load it and run save('data.mat', '-v7')."
    ),
    "arrays_not_found": translatable(
        "It needs numeric matrices named X and Y, data and target, or train_data and train_target, "
        "with both or neither of test_data and test_target."
    ),
    "shapes_differ": translatable("“{features}” and “{name}” differ in their number of rows."),
    "zip_contents": translatable(
        "A zip must come from Mldatagen, or hold one data file or a train and test pair; "
        "this one holds {value}."
    ),
    "not_a_manifest": translatable("This is not a manifest from Mldatagen, or a zip with one."),
    "newer_manifest": translatable(
        "This manifest has format {value}, which needs a newer Mldatagen."
    ),
    "already_split": translatable("The data has its own split, so it takes no test file."),
    "columns_differ": translatable("Its columns differ from the training file's, at “{name}”."),
    "missing_values": translatable(
        "Missing feature values: {count}. Evaluation fills them in from the training rows."
    ),
    "read_as_nominal": translatable("Read as categories, since they hold text: {names}."),
    "unnamed_column": translatable("The first column has no name, so it was taken as row names."),
    # Data sets made from arrays
    "not_a_matrix": translatable(
        "Must be a matrix with one row for each example, but its shape is {shape}."
    ),
    "ragged_rows": translatable("Its rows have different lengths."),
    "not_numbers": translatable("Must hold real numbers, but it holds {kind}."),
    "infinite_feature": translatable(
        "Row {row} of “{name}” is infinite. Use NaN if it is missing."
    ),
    "too_few_labels": translatable("Multi-label data needs at least two label columns."),
    "row_counts_differ": translatable("X has {expected} rows, but this has {value}."),
    "indexes_differ": translatable(
        "The frames X and Y have different indexes, so their rows may not match. Align them first."
    ),
    "wrong_name_count": translatable("There are {value} names for {expected} columns."),
    # Evaluating
    "not_a_protocol": translatable("“{value}” is not a protocol. Try 5x2, 10-fold or split."),
    "one_training_file": translatable("A test file can be given with only one training file."),
    "yahoo_not_found": translatable("The folder needs two or more .mat files of: {names}."),
    "no_split": translatable("“{name}” has no train and test split of its own."),
    "too_few_rows": translatable("“{name}” has {value} rows, too few for {folds} folds."),
    "too_few_neighbours": translatable("k must be less than the {value} training rows."),
    "kernel_too_large": translatable(
        "This learner needs {needed} MB of memory for {value} training rows. "
        "In the {available} MB available, at most {limit} rows fit."
    ),
    "kernel_singular": translatable(
        "The kernel matrix cannot be inverted. Lower the regularization parameter."
    ),
    "not_a_dataset": translatable(
        "Give a Dataset, such as generate and load return, or a list of them."
    ),
    "bad_nominal": translatable("Must list column indices from 0 to {most}."),
    "values_too_large": translatable("A feature is beyond ±1e150, where distances overflow."),
    "labels_not_binary": translatable("Y must be a matrix of 0 and 1, one column for each label."),
}
