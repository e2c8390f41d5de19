export * from «include|"./ghost"»;

«directive|namespace» Shop.«namespace Shop::Pantry|Pantry» {
  export «directive|type» «typedef|Size»<T> = `ghost${«ref|T»}` | "ghost";
  export enum «enum|Lid» { «enumerator|Screw», «enumerator|Clip» = «number|2» }
}

interface «interface|Store»<T> {
  readonly «member Store/type|type»: string;
  «prototype|put»(«parameter|item»?: T): void;
}

declare function «prototype|load»(«parameter|path»: string): void;

abstract class «class|Shelf» implements Store<Jar> {
  private «member|jars»: Jar[] = [];
  «function|constructor»(private «member Shelf/size|size»: number, «parameter|label»: string) {}
  abstract «prototype|empty»(): void;
  @logged()
  «function Shelf/put|put»<T>(«parameter|item»: T) {
    const «local|jar» = <«ref in put|Jar»>item; // ghost
  }
}
