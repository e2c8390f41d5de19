defmodule Kitchen.«module Kitchen::Kettle|Kettle» do
  @moduledoc """
  def ghost, do: #{«ref|version»()}
  """
  @«constant|limit» 100
  @type «typedef|level» :: integer
  @callback «prototype|whistle»(level) :: :ok
  defstruct [:«member|water», «member|heat»: 0]

  @spec boil(level, map) :: level
  «directive|def» «function Kitchen::Kettle/boil|boil»(«parameter|litres», %{heat: «parameter|heat»} = «parameter|kettle») when litres > 0 do
    {:ok, «local|steam»} = «ref in boil|warm»(kettle, ?", ~r/ghost\/"/, ~w(ghost)a)
    «local|total» = Enum.map(steam, fn «parameter|puff» -> puff.end end)

    case total do
      [«local|first» | _] -> first
      _ -> :end
    end
  rescue
    _ -> «ref in boil|heat»
  end

  defp «function|empty?»(«parameter|kettle» \\ nil), do: kettle == 'ghost' # ghost
  defmacro «function Kitchen::Kettle/pour!|pour!», do: ~S"""
  ghost #{ghost}
  """
  «ref in -|plug» :fill
end

defprotocol «interface|Vessel» do
  def «prototype Vessel/volume|volume»(vessel)
end
