#| ghost #| ghost |# ghost |#
(defvar «variable|*limit*» 3 "ghost") ; ghost
(«directive|DEFUN» «function|ring-up» («parameter ring-up/item|item» &optional («parameter|count» 1))
  "ghost \" (
ghost"
  (let* ((«local|quote» #\") («local|open» #\() «local|rest»)
    (list quote ?\) ?" «ref in ring-up|open»)))
(defmacro «macro|twice» («parameter|form») `(progn ,form ,form))
(defclass «class|till» () ())
(define («function|total» «parameter|a» . «parameter|more») a)
(«ref in -|ring-up» 1)
