module kernels
  use iso_c_binding
  implicit none
  interface
    subroutine add_one(values, count) bind(c)
      import
      real(c_double) :: values(*)
      integer(c_int), value :: count
    end subroutine
  end interface
contains
  pure real(8) function cubed(x)
    !$omp declare target
    real(8), intent(in) :: x
    cubed = x**POWER
  end function
end module
