' ghost
Public Class «class|Till»
    Private «member Till/cash|cash» As Integer, «member|owner» As String
    Const «constant|Limit» = 3
    Public Property «member|Name» As String
    Declare Sub «prototype|Beep» Lib "ghost" ()
    REM ghost
    «directive|Public» Function «function Till/Ring|Ring»(ByVal «parameter|item» As String, _
            Optional «parameter|n» As Integer = 1) As String
        Dim «local Till/Ring/text|text» = "ghost ""ghost"" ' \" & $"ghost {«ref|item»} {{ghost}}"
        If n > 1 Then Exit Function
«label|Done»:
        Return «ref in Ring|remainder».«ref|Next»
    End Function
    Enum «enum Till/Coin|Coin»
        «enumerator|Penny»
    End Enum
End Class
