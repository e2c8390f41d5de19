{-# LANGUAGE ghost #-}
module «module|Shop.Till» (ring) «keyword|where»
{- ghost {- ghost -} ghost -}
data «struct|Coin» = «enumerator Coin/Penny|Penny» | «enumerator|Note» { «member|worth» :: Int }
type «typedef|Purse» = [Coin]
class Eq a => «interface|Priced» a where
  «prototype Priced/price|price» :: a -> Int
instance Priced Coin where
  «function|price» _ = 1
«prototype|ring'» :: Int -> String
«function|ring'» 0 = ['"', '\''] --> «ref|arrow» -- ghost
ring' «parameter ring'/n|n»
  | n > 1 = «ref in ring'|twice» "ghost \
     \ghost"
  where «local|twice» «parameter|s» = s ++ s
(«function|<+>») «parameter|a» «parameter|b» = a
