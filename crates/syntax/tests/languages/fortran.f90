! ghost
«directive|module» «module|tanks»
  «directive|use» «ref|pipes», «directive|only»: valve
  integer, «directive|parameter» :: «constant tanks/depth|depth» = «number|3», «constant|width» = 4
  real(kind=8) :: «variable|level»(2, 3), &  ! ghost
     & «variable|value»
  type, extends(«ref|vessel») :: «struct tanks/tank|tank»
    integer :: «member tanks/tank/size|size» = 0
  contains
    procedure :: «member|stir» => «ref|stirtank»
  end type
  interface
    subroutine «prototype|drain»(«parameter|rate»)
      real rate
    end subroutine
  end interface
  interface «interface|fill»
    module procedure «ref in -|filled»
  end interface fill
  interface «interface|write»(formatted)
  end interface
  interface operator(.«interface|cross».)
  end interface
contains
  pure real(8) FUNCTION «function tanks/Filled|Filled»(«parameter|t», &
      «parameter|data») result(«local|r»)
    class(tank), intent(in) :: T
    integer :: «local tanks/Filled/if|if», «local|end»
    «ref|data»(1) = 2
    «ref|end» = 1
    «directive|if» («ref|if» > 1 .«directive|and». t%«ref|real») «directive|call» «ref in Filled|pour»(«string|'it''s ghost! &
      &ghost'», «string|"C:\"», «ref|tap»)
    «label|outer»: do i = 1, 2
    end do outer
    select type (t)
    type is (tank)
    end select
    «ref in Filled|r» = 1
  end function
  subroutine «function tanks/stirtank|stirtank»; call «ref in stirtank|spin»; end subroutine
end module
program «function main|main»
  «directive|include» «include|'ghost.inc'»
end
