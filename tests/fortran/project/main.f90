program main
  use kernels
  implicit none
  real(8) :: field(0:999), other(1000)
  integer :: i

  field = 2
  other = 1
  !$omp target parallel do map(tofrom: field)
  do i = 0, 99
    field(i) = cubed(field(i))
  end do
  call add_one(other, 1000)
  print '(f0.0)', sum(field) + sum(other)
end program
