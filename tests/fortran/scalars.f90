! Scalars that a kernel hands to procedures. Only some of those assign to them.
module steps
  implicit none
contains
  recursive subroutine add(amount, times, total)
    !$omp declare target
    integer :: amount, times, total
    if (times > 1) call add(amount, times - 1, total)
    call add_once(total, amount)
  end subroutine

  subroutine add_once(total, amount)
    !$omp declare target
    integer :: total, amount
    total = total + amount
  end subroutine

  integer function doubled(number)
    !$omp declare target
    integer, value :: number
    number = 2 * number
    doubled = number
  end function
end module

program scalars
  use steps
  implicit none
  integer :: amount, times, total
  amount = 5
  times = 3
  total = 0
  ! lost-write total: map(tofrom: total)
  !$omp target
  call add(amount, times, total)
  call add_once(total=total, amount=doubled(amount))
  !$omp end target
  print *, amount, times, total
end program
