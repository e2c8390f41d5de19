export function «function|Shelf»({ «parameter|jars» }: Props) {
  return <ul>ghost isn't {jars.map((«parameter|jar»: Jar) => <«ref in Shelf|Item» of={jar} />)}</ul>;
}
