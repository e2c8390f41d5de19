[(comment) (hash_bang_line)] @comment
(function_call name: (_) @_callee arguments: (_ . (string) @include) (#eq? @_callee "require"))
(string) @string
(number) @number

(function_declaration name: (_) @function)
(variable_declaration
  (assignment_statement
    (variable_list . name: (_) @function)
    (expression_list . (function_definition))))
(variable_declaration [(variable_list) (assignment_statement (variable_list) @variable)] @variable)
(assignment_statement
  (variable_list . name: (_) @function)
  (expression_list . (function_definition)))
(field name: (identifier) @function value: (function_definition))
; Elsewhere an assignment is far more often to a local that is declared already.
(chunk (assignment_statement (variable_list) @variable) @extent)

(function_definition) @closure
(parameters name: (_) @parameter @extent)
(for_numeric_clause name: (_) @local)
(for_generic_clause (variable_list) @local)
(label_statement (_) @label)

(variable_list name: (_) @part)
[(identifier) (dot_index_expression) (method_index_expression)] @name
