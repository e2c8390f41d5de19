// ghost
package «namespace|pantry»

import (
	«include|"ghost/ghost"»
)

const «constant|Low», «constant|High» = «number|0x1p-2», «string|'"'»

var (
	«variable|text» = «string|`ghost \`»
	«variable|hook» = func() { «local|inner» := 1 }
)

type «struct|Shelf»[T any] struct {
	«member Shelf/jars|jars», «member|lids» []T `ghost:"ghost"`
	sync.«member|Mutex»
	*«member|Rack»
}

type «interface|Store» interface {
	«prototype Store/Put|Put»(«parameter|item» int) error
}

type «typedef|Size» int
type «typedef|Count» = Size

func («parameter|s» *Shelf[T]) «function Shelf::Put|Put»(«parameter|a», «parameter|b» int, «parameter|rest» ...int) («parameter|err» error) {
	var «local|total» int /* ghost */
	«local|n», «local|fault» := «ref in Put|count»("ghost \" ghost")
«label|rows»:
	for «local|i», _ := range rest {
		switch «local|v» := any(i).(type) {
		}
		select {
		case «local|got» := <-queue:
		}
	}
	return func(«parameter|x» int) error { return «ref in Put|x» }(1)
}

func «function|main»() {}
func «function|_»() {}
